async def test_only_a_racer_who_was_said_to_be_lost_is_back(check):
    told = await check("comings", online=[False, True, False, True, True])
    assert told == ["has lost the connection", "is back"]
