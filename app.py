"""The dashboard. Open it with `lineups`, or host it with `streamlit run app.py`."""

from lineups.ui import cache, page

with cache.releasing_memory():
    page.navigation().run()
