refscout-tags-section =
    .label = Suggested Tags
refscout-tags-sidenav =
    .tooltiptext = Suggested Tags
refscout-tags-add = Add the tag “{ $name }”
refscout-tags-none = No suggestions yet. refscout learns from the papers that you have tagged.
refscout-tags-apply = Add sure tags to new papers
