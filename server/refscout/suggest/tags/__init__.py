"""Tags and collections, learned from the owner's own. `tagger.Tagger` is the way in."""
