"""Result records and their renderers."""
