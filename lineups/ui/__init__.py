"""What the dashboard's pages share. A page picks, calls and shows, as `pages/lineups.py` does.

page     `start` a page; `empty` states; `refusals` as messages
pick     the `season` and the `team`
url      widgets whose values live in the link and follow the visitor from page to page
cache    `disk_cached` keeps a costly table on disk too
grids    `show` a table, sorted as the link says, or only `download` it
downloads  the page's one menu, which can `offer` any other file
file_box an upload box that hands its file over
charts   the palette; `figure` and `show`
text     `markdown` and `hover` keep users' text as text; number formats
lists    lists that find a name with or without its accents
window   the browser's width and history
server   starting Streamlit, and who may change the library

The subpackages hold the pages' views and charts.
Short names for players and units are in `lineups.season.labels`.
"""

from lineups import use_one_thread

use_one_thread()  # here, since a hosted dashboard starts without the `lineups` command
