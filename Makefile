PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin

.PHONY: run test test-install check docs pictures dates seasons parameters

run: .venv/installed
	$(BIN)/lineups

# Three workers on two cores, since a browser test spends much of its time waiting.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist worksteal $(ARGS)

# Installs the committed project into clean environments, so it needs the package index.
test-install: .venv/installed-dev
	$(BIN)/pytest tests/browser/installed.py

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrite the lists of columns in docs/downloads.md from lineups/tables/columns.toml.
docs: .venv/installed
	$(BIN)/python -m lineups.tables.manual

pictures: .venv/installed-dev
	$(BIN)/python -m docs.pictures.take

# Rebuild the shipped dates from DATA/schedules/LEAGUE-YEAR.csv, whose first two columns are game_id and date.
dates:
	test -d "$(DATA)/schedules"
	{ echo game_id,date; tail -q -n +2 "$(DATA)"/schedules/*-20*.csv | tr -d '\r' | cut -d, -f1,2 | LC_ALL=C sort -u; } > data/game-dates.csv

# Rebuild the bundled seasons from DATA, a folder with seasons/, schedules/ and rosters/ (see data/README.md).
seasons: export LINEUPS_HOME = data
seasons: .venv/installed
	test -d "$(DATA)/seasons"
	rm -f data/*.season
	for source in nba-2014-15-html nba-2015-16-v2 nba-2024-25-v2 nba-2025-26-v3 wnba-2024-v2; do \
		name=$${source%-*}; \
		$(BIN)/lineups import "$(DATA)/seasons/$$source.tar.xz" "$(DATA)/schedules/$$name.csv" --name $$name || exit 1; \
	done
	for name in nba-2014-15 nba-2015-16 nba-2024-25 nba-2025-26; do \
		$(BIN)/lineups import "$(DATA)/rosters/NBA_Player_Movement.json.gz" --name $$name || exit 1; \
	done
	rm -rf data/.undo data/.lock

# Refit the forecast model on seasons that are not bundled. DATA also needs available/ (see docs/method.md).
parameters: FITTED_ON = nba-2017-18 nba-2019-20 nba-2020-21 nba-2021-22 nba-2023-24
parameters: export LINEUPS_HOME = .venv/fitted-on
parameters: .venv/installed-dev
	for name in $(FITTED_ON); do \
		$(BIN)/lineups import "$(DATA)/seasons/$$name"*-v2.tar.xz "$(DATA)/schedules/$$name"*.csv \
			"$(DATA)/rosters/NBA_Player_Movement.json.gz" --name $$name || exit 1; \
	done
	$(BIN)/python -m lineups.fitting.possessions $(FITTED_ON)
	$(BIN)/python -m lineups.fitting $(FITTED_ON) --available "$(DATA)/available" --seed 1
	$(BIN)/python -m lineups.fitting.ratings $(FITTED_ON)

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
