"""What the site asks people for. The models and the services do the checking."""
