"""A database with the tables of Zotero's that we read, and with ids unlike Zotero's own."""

import sqlite3

SCHEMA = """
    create table version (schema, version);
    create table libraries (libraryID integer primary key, type);
    create table groups (groupID, libraryID, name);
    create table itemTypesCombined (itemTypeID integer primary key, typeName unique);
    create table fieldsCombined (fieldID integer primary key, fieldName unique);
    create table baseFieldMappingsCombined (itemTypeID, baseFieldID, fieldID);
    create table items (itemID integer primary key, itemTypeID, libraryID, key, dateAdded);
    create table itemDataValues (valueID integer primary key, value);
    create table itemData (itemID, fieldID, valueID);
    create table creators (creatorID integer primary key, firstName, lastName);
    create table itemCreators (itemID, creatorID, creatorTypeID, orderIndex);
    create table itemTypeCreatorTypes (itemTypeID, creatorTypeID, primaryField);
    create table tags (tagID integer primary key, name unique);
    create table itemTags (itemID, tagID, type);
    create table collections (collectionID integer primary key, collectionName, parentCollectionID);
    create table collectionItems (collectionID, itemID);
    create table deletedItems (itemID);
    insert into version values ('userdata', 125);
    insert into libraries values (1, 'user'), (2, 'group'), (3, 'feed');
    insert into groups values (77, 2, 'Moth Lab');
"""


class Zotero:
    """A writer that stays open and holds the lock, as Zotero does."""

    def __init__(self, folder, journal="wal"):
        folder.mkdir(exist_ok=True)
        self.path = folder / "zotero.sqlite"
        self.link = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        self.link.executescript("pragma synchronous = off;" + SCHEMA)
        self.link.executescript(f"pragma locking_mode = exclusive; pragma journal_mode = {journal}")

    def insert(self, table, *values):
        marks = ",".join("?" * len(values))
        return self.link.execute(f"insert into {table} values ({marks})", values).lastrowid

    def id_of(self, table, column, name):
        found = self.link.execute(
            f"select rowid from {table} where {column} = ?", [name]
        ).fetchone()
        return found[0] if found else self.insert(table, None, name)

    def field(self, name):
        return self.id_of("fieldsCombined", "fieldName", name)

    def type(self, name):
        return self.id_of("itemTypesCombined", "typeName", name)

    def add(self, key, kind="journalArticle", library=1, tags=(), **fields):
        self.link.execute("begin")
        item = self.insert("items", None, self.type(kind), library, key, "2024-05-06 07:08:09")
        for name, value in fields.items():
            self.insert(
                "itemData", item, self.field(name), self.insert("itemDataValues", None, value)
            )
        for name, automatic in tags:
            self.insert("itemTags", item, self.id_of("tags", "name", name), automatic)
        self.link.execute("commit")
        return item
