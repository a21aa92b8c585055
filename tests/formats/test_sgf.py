"""The finer points of SGF."""

import tracemalloc

import pytest
from support import require

import pyengine as pe
from pyengine.formats import FormatWarning, format_games, parse_games, puzzle_game

BLACK, WHITE = pe.Color.BLACK, pe.Color.WHITE


def read(body):
    warned = []
    (game,) = parse_games(f"(;GM[4]SZ[15]{body})", on_warning=warned.append)
    return game, " ".join(map(str, warned))


def rewritten(body):
    """What follows our header when the game is saved. Saving that again changes nothing."""
    text = read(body)[0].to_sgf()
    assert next(parse_games(text, on_warning=str)).to_sgf() == text
    return text.replace("\n", "").partition("SZ[15]")[2][:-1]


def test_gomoku_quests_opening():
    game, warned = read(";QPR[hh,ii,ih];QSLW[aa];B[jh];W[ac]")
    assert (game.moves, warned) == (pe.Board("h8 i9 i8 a1 j8 a3").moves, "")


@pytest.mark.parametrize(
    ("words", "rule", "doubted"),
    [
        *[(words, "standard", False) for words in ("Swap2", "Gomoku swap 2", "Long Pro")],
        ("Swap2, no fouls", "standard", False),
        *[(words, "freestyle", False) for words in ("Freestyle Swap2", "无禁手", "Japanese", "")],
        *[
            (words, "renju", False)
            for words in ("Swap2 开局 + 禁手", "Gomoku with forbidden moves")
        ],
        ("Soosõrv-8", "renju", False),
        ("Renju without forbidden moves", "renju", True),
        ("Standard, with fouls", "standard", True),
        *[(words, "freestyle", True) for words in ("Swap", "Gomoku+", "Overlines are forbidden")],
    ],
)
def test_a_rule_in_words(words, rule, doubted):
    game, warned = read(f"RU[{words}];B[hh]")
    assert (game.board.rule, bool(warned)) == (rule, doubted)
    assert next(parse_games(game.to_sgf())).board.rule == rule


def test_the_first_release_saved_swap2_as_freestyle():
    assert read("PYFORMAT[1]RU[Swap2]PYRULE[freestyle]")[0].board.rule == "freestyle"


@pytest.mark.parametrize("point", ["", "tt"])
def test_a_game_goes_on_after_a_pass(point):
    body = f"C[Top];B[hh]C[One];W[ii];B[{point}]C[Why?];W[jj];B[gg]"
    game, warned = read(body)
    assert (game.board, warned) == (pe.Board.setup("h8 g7", "i9 j10", WHITE, 15), "")
    assert rewritten(body) == body.replace("tt", "")
    with pytest.raises(pe.InvalidValueError, match="has a pass"):
        format_games([game], "psq")


def test_a_last_pass_gives_the_other_side_the_move():
    body = ";B[hh];W[]C[Yours]"
    game, warned = read(body)
    assert (game.turn, game.node.is_pass, game.node.comment, warned) == (BLACK, True, "Yours", "")
    assert rewritten(body) == body


def test_a_pass_out_of_turn_or_after_the_end_is_a_remark():
    assert read(";B[hh];B[]")[0].node.comment == "Black passes."
    game, _ = read(";B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea];W[]")
    assert (game.ply, game.node.comment, game.result.winner) == (9, "White passes.", BLACK)


@pytest.mark.parametrize(
    ("body", "main"),
    [(";B[hh](;W[ii])(;W[];B[ii];W[aa])", "h8 i9"), (";B[hh](;W[];B[ii])(;W[ii])", "h8 pass i9")],
)
def test_a_pass_among_variations(body, main):
    game, warned = read(body)
    assert (" ".join(node.text for node in game.mainline()), warned) == (main, "")
    assert rewritten(body) == body


def test_a_run_of_passes_takes_little_memory():
    tracemalloc.start()
    game, _ = read(";B[];W[]" * 2_500 + ";B[hh]")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (game.ply, game.board) == (5_001, pe.Board("h8", size=15))
    assert peak < 5_000 * 800


def test_the_moves_after_a_pass_are_checked():
    with pytest.raises(pe.FormatError, match="h8 is occupied"):
        read(";B[hh](;W[ii])(;W[];B[hh])")


@pytest.mark.parametrize(
    "name", ["anna[3k]", "[3k] anna", "a[1] or else [2]", "anna ([3k])", "anna[3k"]
)
def test_brackets_that_were_not_escaped(name):
    game, _ = read(f"PB[{name}]PW[ben];B[hh]C[{name}]")
    assert (game.black_name, game.white_name, game.node.comment) == (name, "ben", name)


def test_a_later_node_changes_the_set_up():
    game, _ = read("AB[hh]AW[ii];AW[hh]AB[aa][bb];B[cc]")
    assert game.board == pe.Board.setup("a1 b2 c3", "h8 i9", WHITE, 15)


def test_merged_nodes_are_saved_as_valid_sgf():
    body = ";B[hh]N[a]TR[aa]5A[x];N[b]TR[bb]"
    assert rewritten(body) == ";B[hh]N[a]TR[aa][bb]PYPROPERTY[5A:x][N:b]"


def test_an_escaped_colon_stays_escaped():
    body = r"AP[My\:App:1.0]XY[a\:b:c\\:d];B[hh]LB[aa:x\:y]"
    assert rewritten(body) == body
    game, _ = read(body)
    assert game.node.properties == {"LB": ["aa:x:y"]}
    theirs = require("sgfmill.sgf").Sgf_game.from_string(game.to_sgf())
    assert theirs.get_root().get("AP") == ("My:App", "1.0")


def test_each_branch_keeps_its_game_information():
    body = ";B[hh](;W[ii]PB[A]PW[B]RE[B+R])(;W[jj]PB[C]PW[D]RE[W+R];B[aa])"
    game, _ = read(body)
    assert (game.black_name, game.white_name, game.result.winner) == ("A", "B", BLACK)
    other = game.node.parent.children[1]
    assert other.properties == {"PB": ["C"], "PW": ["D"], "RE": ["W+R"]}
    assert rewritten(body) == body


def test_a_long_comment_with_escapes_after_wide_letters():
    assert read("C[" + "中\\]" * 30_000 + "]")[0].root.comment == "中]" * 30_000


def test_names_are_one_line():
    assert read("PB[A\r\nB\tC\\\nD]")[0].black_name == "A B CD"
    assert "PB[A B]" in pe.Game(black_name="A\nB").to_sgf()


def test_a_game_past_the_limit_is_refused():
    with pytest.raises(pe.FormatError, match="limit of 32 MB"):
        list(parse_games(b"(;C[" + b"\\]" * (17 << 20)))


def test_saving_a_game_past_the_limits_warns(monkeypatch):
    monkeypatch.setattr("pyengine.formats.sgf.MAX_GAME_VALUES", 10)
    game = pe.Game(pe.Board("a1 a2 a3 a4", size=15))
    format_games([game])
    game.push("a5")
    with pytest.warns(FormatWarning, match="cannot read back"):
        format_games([game])


def test_a_puzzle_is_a_set_up_position_with_its_solution():
    (puzzle,) = pe.puzzles(1, moves=2, seed=1, size=15, rule="renju")
    (game,) = parse_games(format_games([puzzle_game(puzzle)]))
    assert (game.start, game.moves) == (puzzle.board, puzzle.solution.pv)
    assert (game.ply, game.result.winner) == (3, puzzle.board.turn)
    assert game.root.comment.endswith(" to play and win in 2 moves.")


def test_a_collection_reads_the_same_wherever_its_pieces_end():
    games = "(;SZ[9]C[a\\\\]PB[b[1]];B[aa]C[\\]\\\\\\]])\nAnd:\n(;SZ[9];B[bb]?)(;SZ[9];B[cc])"
    for edge in (1 << 16, (1 << 16) - 2048):
        for shift in range(len(games)):
            errors = []
            text = " " * (edge - shift) + games + " " * 3_000
            first, last = parse_games(text, format="sgf", on_error=errors.append)
            assert (first.root.comment, first.black_name) == ("a\\", "b[1]")
            assert (first.node.comment, last.node.text) == ("]\\]", "c3")
            assert ["game 2, line 3, column 14" in str(error) for error in errors] == [True]
