"""Who people are: their names, their invitations, and where they are now."""
