"""Every table, described once for pages, files, printouts and the manual.

columns    each column's label, unit and meaning, from `columns.toml`
catalogue  the tables of rotations, lineups and players, by name
printing   tables and printed pages as HTML, from `printing.html`
manual     writes the lists of columns in docs/downloads.md
"""
