"""Deciding axioms for a clustering function: by symbols where its code allows, else by sampling."""
