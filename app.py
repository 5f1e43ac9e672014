"""The dashboard. Open it with `lineups`, or host it with `streamlit run app.py`."""

from lineups.ui import page

page.navigation().run()
