"""What the apps share to speak HTTP: errors, paging, permissions and limits."""
