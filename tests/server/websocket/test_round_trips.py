from klondike_server.websocket.round_trips import SAMPLES, RoundTrips


def measured(*milliseconds):
    trips = RoundTrips()
    for each in milliseconds:
        assert trips.pong(trips.ping(0), each / 1000 + 1e-9)
    return trips


def test_slow_spells_and_one_quick_trip_do_not_move_it():
    assert measured(900, 100, 5, 900, 100, 900, 900, 100, 900).milliseconds == 100


def test_it_follows_a_line_that_has_changed():
    assert measured(*[20] * 9, *[200] * 7).milliseconds == 200
    assert measured(*[200] * 9, *[20] * 3).milliseconds == 20


def test_a_pong_counts_only_once_and_only_for_the_last_ping():
    trips = RoundTrips()
    old, new = trips.ping(0), trips.ping(5)
    assert [trips.pong(each, 6) for each in (old, b"", new, new)] == [False, False, True, False]


def test_pings_follow_each_other_until_there_are_enough_and_are_then_spaced():
    assert measured(*[50] * (SAMPLES - 1)).due_at < 0.051
    assert measured(*[50] * SAMPLES, 65).due_at == 9


def test_pings_come_sooner_until_a_change_has_been_followed():
    steady = [50] * SAMPLES
    assert [measured(*steady, *[200] * n).due_at for n in range(1, 8)] == [3] * 6 + [9]
    assert [measured(*steady, *[10] * n).due_at for n in range(1, 4)] == [3, 3, 9]


def test_a_ping_that_is_not_answered_is_followed_by_another():
    trips = measured(*[50] * SAMPLES)
    trips.ping(10)
    assert trips.due_at == 13
