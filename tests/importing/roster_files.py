"""Transactions and rosters, made to order."""

import json

from tests.simulator import TEAMS


def transaction(kind, date, team, words, player_id):
    team_id, city, name = TEAMS[team]
    return {
        "Transaction_Type": kind,
        "TRANSACTION_DATE": f"{date}T00:00:00",
        "TRANSACTION_DESCRIPTION": f"{city} {name} {words}",
        "TEAM_ID": float(team_id),
        "PLAYER_ID": float(player_id),
    }


def signing(date, team="BOS", player_id=77, contract="a Contract"):
    return transaction("Signing", date, team, f"signed guard Zed Zulu to {contract}.", player_id)


def movement(*rows):
    return json.dumps({"NBA_Player_Movement": {"rows": rows}})


def typed_roster(team, players, date=""):
    return "team,player,date\n" + "".join(f"{team},{player},{date}\n" for player in players)
