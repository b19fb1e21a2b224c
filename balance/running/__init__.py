"""Playing scenarios in chunks: on threads or a cluster, summed as they come, saved if asked."""
