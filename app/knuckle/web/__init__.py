"""What the table and the label page share: serving, tokens, the guard, and the pages' common files."""
