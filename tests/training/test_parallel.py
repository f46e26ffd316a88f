from refscout_training.parallel import map_chunks, parallel_map


def test_work_on_several_cores_comes_back_in_order(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 4)
    numbers = list(range(20_001))
    assert map_chunks(len, numbers) == [5001, 5001, 5001, 4998]
    assert parallel_map(str, numbers) == list(map(str, numbers))
