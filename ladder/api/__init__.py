"""What the apps share to speak HTTP: bodies, errors, paging, permissions and limits."""
