"""Targets for the mean-pooled vector, so that learning venues does not blur finer likeness."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from refscout_training.runs.checkpoints import checksum, load_tensors, save_tensors
from refscout_training.runs.run import Run
from refscout_training.simcpsr.encoder import Encoder
from refscout_training.simcpsr.examples import Examples

_ALIGNED_ON = 20_000


def teacher_targets(run: Run, examples: Examples, student: Encoder) -> Tensor:
    """[2, articles, width]: the target of a text without its abstract, and with it."""
    texts = [article.text(view) for view in ("T", "TA") for article in examples.articles]
    about = {"teachers": list(examples.config.teachers), "width": student.width}
    about["texts"] = checksum(texts)
    path = run.folder / "teachers.safetensors"
    if path.exists() and (cached := load_tensors(path))[1] == about:
        return cached[0]["targets"].to(run.device)

    with run.autocast():
        teachers = (Encoder.load(name).to(run.device) for name in examples.config.teachers)
        joined = torch.cat([teacher.encode(texts).embedding for teacher in teachers], dim=1)
        sample = torch.arange(0, len(texts), 1 + len(texts) // _ALIGNED_ON)
        start = student.encode([texts[row] for row in sample]).embedding
    titles, whole = _into_space_of(start, joined, sample).chunk(2)
    # A title's target leans toward its whole paper, which is what it will be compared with.
    targets = torch.stack([normalize(titles + whole, dim=1), whole]).half()
    if run.leads:
        save_tensors(path, {"targets": targets}, about)
    return targets


def _into_space_of(student: Tensor, teachers: Tensor, sample: Tensor) -> Tensor:
    """Keep the teachers' main directions, turned to lie as near the student's as they can."""
    _, directions = torch.linalg.eigh((teachers.T @ teachers).cpu().double())
    reduced = teachers @ directions[:, -student.shape[1] :].to(teachers)
    left, _, right = torch.linalg.svd((reduced[sample].T @ student).cpu(), full_matrices=False)
    return normalize(reduced @ (left @ right).to(reduced), dim=1)
