"""Whether one version of a bot is stronger than another, found out on the site's workers."""
