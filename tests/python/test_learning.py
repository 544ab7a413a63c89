import csv
import pickle
import random

import numpy as np
import pytest
import tagalong
import torch
from tagalong import convert, training


def images(count=8):
    noise = np.random.default_rng(1).integers(0, 256, (count, 12, 20), np.uint8)
    return [np.kron(image, np.ones((8, 8), np.uint8)) for image in noise]


def in_pytorch(model, image):
    return model.eval()(torch.tensor(image)[None, None].float())[0].tolist()


@pytest.mark.parametrize("version", ["1.0", "1.5", "3.1"])
def test_pickles_of_each_pandas_convert(root, tmp_path, version):
    source = root / f"tests/data/pickles/pandas_{version}.pickle"
    assert convert.convert_pickle(source, tmp_path) == 3
    with open(tmp_path / "labels.csv") as file:
        rows = list(csv.DictReader(file))
    for index, row in enumerate(rows):
        numbers = [float(row[name]) for name in ("x", "y", "z", "phi", "time")]
        assert numbers == [2 + index, 0.5, -0.25, 1, index / 10]
        [(image, _)] = tagalong.Frames(tmp_path / row["file"])
        assert np.array_equal(image, np.tile(np.arange(80) + 50 * index, (48, 1)))
    with pytest.raises(tagalong.Error, match="already has a clip"):
        convert.convert_pickle(source, tmp_path)


def test_no_code_in_a_file_runs(tmp_path):
    marker = tmp_path / "ran"

    class Trap:
        def __reduce__(self):
            return open, (str(marker), "w")

    (tmp_path / "a.pickle").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(tagalong.Error, match="a.pickle.*no pandas DataFrame"):
        convert.convert_pickle(tmp_path / "a.pickle", tmp_path / "out")
    torch.save(
        {"model": training.frontnet(16).state_dict(), "a": Trap()}, tmp_path / "a.pt"
    )
    assert convert.read_frontnet(tmp_path / "a.pt").shape == (96, 160)
    assert not marker.exists()
    pickle.loads(pickle.dumps(Trap())).close()
    assert marker.exists()


def test_damaged_pickles_convert_or_are_refused_by_name(root, tmp_path):
    whole = (root / "tests/data/pickles/pandas_1.0.pickle").read_bytes()
    draw, refused = random.Random(1), 0
    for _ in range(150):
        damaged = bytearray(whole[: draw.choice([None, draw.randrange(len(whole))])])
        damaged[draw.randrange(-min(800, len(damaged)), min(600, len(damaged)))] ^= 1
        (tmp_path / "a.pickle").write_bytes(damaged)
        try:
            convert.convert_pickle(
                tmp_path / "a.pickle", tmp_path / "out", replace=True
            )
        except tagalong.Error as error:
            assert "a.pickle" in str(error)
            refused += 1
    assert refused > 75


@pytest.mark.parametrize("archive", [True, False])
def test_a_checkpoint_answers_as_pytorch_does(tmp_path, archive):
    torch.manual_seed(1)
    model = training.frontnet(16).to(memory_format=torch.channels_last)
    for _ in range(40):  # settles the batch normalisation
        model(torch.tensor(np.array(images()))[:, None].float())
    torch.save(
        model.state_dict(), tmp_path / "a.pt", _use_new_zipfile_serialization=archive
    )
    network, image = convert.read_frontnet(tmp_path / "a.pt"), images()[0]
    assert network(image) == pytest.approx(in_pytorch(model, image), abs=1e-3)
    with pytest.raises(tagalong.Error, match="quantise"):
        network.save(tmp_path / "a.tgnn")
    network.quantise(images()).save(tmp_path / "a.tgnn")
    assert tagalong.Network(tmp_path / "a.tgnn")(image) == pytest.approx(
        network(image), abs=0.1
    )


@pytest.mark.parametrize("name", ["160x32", "160x16", "80x32"])
def test_idsias_checkpoints_find_the_person_in_their_sample(data, name):
    sample = np.fromfile(data / "frontnet/bgaug-int8/inputs.hex", np.uint8).reshape(
        96, 160
    )
    network = convert.read_frontnet(data / f"frontnet/Frontnet{name}.pt")
    step = 96 // network.shape[0]
    deployed = tagalong.Network(data / "frontnet/bgaug-int8")(sample)
    assert deployed == pytest.approx((2.4690, 0.5593, 0.3808, -0.7479), abs=1e-3)
    assert network(sample[::step, ::step])[1] == pytest.approx(deployed[1], abs=0.3)
    if step == 1:
        model = training.frontnet(int(name[-2:]))
        model.load_state_dict(
            torch.load(data / f"frontnet/Frontnet{name}.pt", "cpu")["model"]
        )
        assert network(sample) == pytest.approx(in_pytorch(model, sample), abs=1e-3)


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_draw_the_same_samples_afresh_in_each_epoch(poses, start):
    samples = training.PoseDataset(poses, seed=3)
    loader = torch.utils.data.DataLoader(
        samples,
        3,
        num_workers=1,
        persistent_workers=True,
        multiprocessing_context=start,
    )
    drawn = []
    for epoch in range(2):
        samples.set_epoch(epoch)
        [(batch, labels)] = loader
        assert batch.shape == (3, 1, 96, 160) and labels[:, 0].tolist() == [2, 3, 4]
        assert torch.equal(batch[2], samples[-1][0])
        drawn.append(batch)
    assert not torch.equal(*drawn)
