## The link to the server

refscout-status-progress = Progress
refscout-status-starting = Starting refscout…
refscout-status-downloading = Downloading a language model. This happens once. { $detail }
refscout-status-reading = Reading your library…
refscout-status-indexing = Learning from your library: { $done } of { $total } papers. Suggestions improve as it goes.
refscout-status-ready =
    { $total ->
        [one] Ready. refscout has learned from one paper.
       *[other] Ready. refscout has learned from { $total } papers.
    }
refscout-status-error = { $detail }
refscout-status-missing = The refscout program is not where it was ({ $detail }). Show where it is now, or install it again.
refscout-status-stopped = refscout has stopped, and will be started again. { $detail }
refscout-status-plugin-old = refscout has been updated to { $detail }, and this plugin is still { $version }.
refscout-status-server-old = This plugin is version { $version }, and the refscout program is an older one, { $detail }. Update the program, or go back to its plugin.
refscout-status-retry = Try Now
refscout-status-update = Update the Plugin
refscout-status-match = Use the Matching Plugin
refscout-status-browse = Browse…
refscout-status-browse-title = Choose the program “{ $name }”
refscout-status-not-refscout = That program did not answer as refscout does. { $detail }
refscout-unreachable = refscout is not answering. This will load when it is back.
refscout-needs-text = Give this item a title or an abstract to get suggestions.

## Related papers

refscout-related-section =
    .label = Similar Papers
refscout-related-sidenav =
    .tooltiptext = Similar Papers
refscout-related-none = There are no other papers in your library yet.

## Venues

refscout-venues-menu =
    .label = Suggest Venue…
refscout-venues-title = Suggest Venue
