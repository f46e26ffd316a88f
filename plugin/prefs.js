pref("extensions.refscout.tags.apply", false);
