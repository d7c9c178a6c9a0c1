"""The pages, by subject. They read with the apps' queries and write with their services."""
