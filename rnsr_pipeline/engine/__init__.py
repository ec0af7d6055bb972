"""The store, jobs and workers. Nothing here knows any particular step."""
