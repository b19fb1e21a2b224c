"""Logs of playtests, as people keep them."""

import datetime
from pathlib import Path

import openpyxl
import pytest

from balance import InputError, inputs
from balance.inputs.playtests import read_playtests

PIG = str(Path(__file__).parents[2] / "docs" / "examples" / "pig.py")


@pytest.fixture
def read(tmp_path):
    def read(content, game="dungeon", tab=""):
        if isinstance(content, str):
            path = tmp_path / "log.csv"
            path.write_text(content.replace("|", "\n"), encoding="utf-8")
        else:
            path, book = tmp_path / "log.xlsx", openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        log, _, notes = read_playtests(f"{path}{tab}", inputs.read_baseline(game).scenario)
        return log, " ".join(notes)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "won,minutes,level|yes,75,12|no,45,7|no,,3",
        "My playtests||Date;Result;Duration;Level reached;Notes|"
        "1.3.;W;1:15;12;good, long|2.3.;L;0:45;7;|3.3.;l;?;3;|Total;1;2:00;22;",
        "Won?\tTime (min)\tLEVEL|TRUE\t75,0\tlevel 12|FALSE\t45 min\t7|FALSE\t-\t3|FALSE|FALSE",
        "Win,Play time,Final level|x,1h15,12|,~45m,7|,,3|Average,60,7.3",
        "won,minutes,level|-,(min),-|y,75,12|n,45,7|n,,3",
        "W/L,Length (hours),level|✓,1.25,12|x,0.75,7|x,,3",
        "who,won,mins,level|Max,1,1 h 15 min,12|who,won,mins,level|Max,0,45,7|Max,0,n/a,3|May:",
        "outcome,time,minutes,level|win,19:30,75,12|loss,21:00,45,7|abandoned,,5,1|tie,,,3",
    ],
)
def test_the_same_games_written_in_different_ways(read, text):
    log, _ = read(text)
    assert log.won == [True, False, False]
    assert log.minutes == [75, 45, None]
    assert log.values == {"level": [12, 7, 3]}


def test_the_notes_say_what_was_used_and_what_was_not(read):
    _, notes = read("date,Result,mintues,level,turns,Turns (each)|1 May,x,9,3,,4|2 May,,9,4,,4|Sum")
    assert "Read 2 games" in notes
    assert "Columns used: 'Result' (the outcome), 'level' (level reached)." in notes
    assert (
        "Not used: 'date', 'mintues' (did you mean 'minutes'?), 'turns' (empty), 'Turns (each)'"
    ) in notes
    assert "as totals or averages: row 4" in notes
    assert "blanks are read as no" in notes


@pytest.mark.parametrize(
    ("text", "won"),
    [
        ("won,turns|yes,9|,9|no,9", [True, None, False]),
        ("won,turns|yes,9|,9|?,9", [True, False, None]),
        ("date,won|Mon,x|Tue,", [True, False]),
        ("won|won|lost|won", [True, False, True]),
    ],
)
def test_a_blank_is_a_loss_only_where_nothing_else_is(read, text, won):
    assert read(text)[0].won == won


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("duration|45:30|9:15", [45.5, 9.25]),
        ("time (mm:ss)|3:30", [3.5]),
        ("time (h:mm)|1:05|50", [65, 50]),
        ("minutes|1:15:30|0:09:00", [75.5, 9]),
        ("seconds|90", [1.5]),
        ("minutes|30|40|50|60|180", [30, 40, 50, 60]),
        ("minutes|30|40|50|60|170", [30, 40, 50, 60, 170]),
        (",minutes|a,30|b,40|Max,40|Min,30", [30, 40]),
    ],
)
def test_minutes(read, text, minutes):
    assert read(text)[0].minutes == minutes


def test_what_may_be_the_time_of_day_is_no_length(read):
    log, notes = read("time,won|19:30,yes|20:45,no")
    assert log.minutes == [None, None]
    assert "'time' (it may be the time of day" in notes


def test_a_timeout_has_no_length(read):
    log, _ = read("outcome,turns,minutes|timeout,1000,500|win,90,45")
    assert (log.won, log.minutes, log.values) == ([False, True], [None, 45], {"turns": [None, 90]})


def test_table_sizes_and_the_measures_of_a_seat(read):
    text = "No. of players,Length (rounds),death_turn.5,Players eaten|2p,9,,0|5,7,3,1|,8,,2"
    log, notes = read(text, "zombies")
    assert log.seats == [2, 5, 4]
    assert log.values == {
        "rounds": [9, 7, 8],
        "players_eaten": [0, 1, 2],
        "death_turn.5": [None, 3, None],
    }
    assert "blank in 1 game, and taken to be 4" in notes


def test_the_winner_of_a_competitive_game(read):
    assert read("winner,players|1,2|seat 3,3|tie,2", PIG)[0].won == [True, False, False]
    log, notes = read("winner,turns|red,20|blue,22", PIG)
    assert log.won == [None, None]
    assert "it has no seat numbers" in notes


def test_a_workbook_with_dates_clocks_and_formulas(read):
    day, clock = datetime.date(2026, 3, 1), datetime.time
    rows = [["Date", "Won", "Duration"], [day, True, clock(1, 15)], [day, False, clock(0, 45)]]
    rows.append([None, "=COUNTIF(B2:B3,TRUE)", "=SUM(C2:C3)"])
    log, notes = read({"Cards": [["card", "count"]], "Games": rows})
    assert (log.won, log.minutes) == ([True, False], [75, 45])
    assert "Tabs not read: 'Cards'" in notes
    with pytest.raises(InputError, match="2 tabs that could be the log"):
        read({"May": rows, "June": rows[:2]})
    assert read({"May": rows, "June": rows[:2]}, tab="#june")[0].won == [True]
    typed_as_45_30 = datetime.timedelta(hours=45, minutes=30)
    assert read({"Games": [["minutes"], [typed_as_45_30]]})[0].minutes == [45.5]
    with pytest.raises(InputError, match="row 2: under 'turns', cell A2 holds a date"):
        read({"Games": [["turns"], [day]]})


@pytest.mark.parametrize(
    ("text", "game", "message"),
    [
        ("date,won|a,yes|b,maybe", "dungeon", r"line 3: 'won' \(column B\) must be yes or no"),
        ("won|yes|x", "dungeon", "line 3: .* must be yes or no, not 'x'"),
        ("minutes|ages", "dungeon", "line 2: 'minutes' .* must be a length of time"),
        ("minutes|-5", "dungeon", "must be a length of time"),
        ("minutes|40-50", "dungeon", "must be a length of time"),
        ("minutes|40 50", "dungeon", "must be a length of time"),
        ("turns|4.5", "dungeon", "line 2: 'turns' .* whole number"),
        ("turns|12 rounds", "dungeon", "whole number"),
        ("turns|-4", "dungeon", "must be 0 or more"),
        ("level|13", "dungeon", "must be from 1 to 12, not 13"),
        ("killer|spidr", "dungeon", "Did you mean 'Spider'"),
        ("players,won|2,no", "dungeon", "is 2, but this game is for 1 player"),
        ("players,won|40,no", "zombies", "line 2: 'players' .* is 40, which the game refuses"),
        ("players,won|us two,no", "zombies", "must be the number of players"),
        ("players,death_turn.4|2,3", "zombies", "records nothing to fit"),
        ("players,death_turn.4|4,3|2,3", "zombies", "line 3: .* must be blank"),
        ("won,victory|1,1", "dungeon", "columns A .* and B .* record the same thing"),
        ("date,notes|1 May,fun", "dungeon", "needs a header row .* has: date, notes"),
        ("won,45|lost,30", "dungeon", "needs a header row"),
        ("won,minutes", "dungeon", "has no games"),
        ("", "dungeon", "is empty"),
    ],
)
def test_a_bad_log_is_refused_with_its_place(read, text, game, message):
    with pytest.raises(InputError, match=message):
        read(text, game)
