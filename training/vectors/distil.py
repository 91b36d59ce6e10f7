"""Turn the teachers' output into one space of words, and fit sub-word pieces and a codebook to it."""

import io
from collections.abc import Sequence

import numpy as np
import sentencepiece
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

from extraction.arrays import Floats, Ints, unit_vectors
from extraction.text.vector_table import CODE_DIMENSIONS, DIMENSIONS

PCA_WORDS = 30_000
WHITENING = 0.5  # each dimension is divided by its standard deviation to this power
NEIGHBOURS, TEMPERATURE = 6, 0.05
UNRELATED, SAME = 0.3, 0.8  # the similarity of words that have nothing in common, and of translations
PIECES, PIECE_PENALTY = 32_000, 3
BATCH = 2_000


def reduce(english: Floats) -> Floats:
    """The principal components of the English words' vectors, which come commonest first."""
    pca = PCA(DIMENSIONS, svd_solver="covariance_eigh").fit(english[:PCA_WORDS])
    return unit_vectors((pca.transform(english) / pca.explained_variance_ ** (WHITENING / 2)).astype(np.float32))


def translate(foreign: Floats, english: Floats, targets: Floats) -> Floats:
    """Move `foreign` words from the multilingual teacher's space to the one in which `english` words are `targets`.

    A linear map gives a blurred vector. It is sharpened by what the map misses of the word's likeliest translations.
    """
    import torch

    foreign, english = (unit_vectors(vectors - vectors.mean(axis=0)) for vectors in (foreign, english))
    linear = Ridge(alpha=1).fit(english, targets)
    missed = targets - linear.predict(english)
    moved: Floats = linear.predict(foreign)
    candidates = torch.from_numpy(english).bfloat16().T
    for start in range(0, len(foreign), BATCH):
        batch = slice(start, start + BATCH)
        best = (torch.from_numpy(foreign[batch]).bfloat16() @ candidates).topk(NEIGHBOURS)
        similarity = best.values.float()
        weights = (similarity / TEMPERATURE).softmax(dim=1) * ((similarity - UNRELATED) / (SAME - UNRELATED)).clip(0, 1)
        moved[batch] += np.einsum("wn,wnd->wd", weights.numpy(), missed[best.indices.numpy()])
    return moved


def train_pieces(words: Sequence[str]) -> bytes:
    """A SentencePiece model. Piece 0 stands for unknown characters."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(words),
        model_writer=model,
        vocab_size=PIECES,
        character_coverage=0.9999,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


def fit_pieces(model: bytes, words: Sequence[str], vectors: Floats) -> Floats:
    """Vectors for the pieces, such that those of each word sum as nearly as they can to its own."""
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model).encode(list(words), num_threads=1)
    columns, row_starts = np.concatenate(pieces), np.cumsum([0, *map(len, pieces)])
    uses = sparse.csr_matrix(((columns > 0).astype(np.float32), columns, row_starts), shape=(len(words), PIECES))
    ridge = Ridge(PIECE_PENALTY, fit_intercept=False, solver="sparse_cg", tol=1e-2, max_iter=60)
    fitted: Floats = ridge.fit(uses, vectors).coef_.T
    return fitted


def quantise(vectors: Floats) -> tuple[Ints, Floats]:
    """Product quantisation: a byte for each few dimensions of each vector, and the values that each byte stands for."""
    sample = np.random.default_rng(0).choice(len(vectors), min(len(vectors), 30_000), replace=False)
    codes, codebook = [], []
    for columns in np.hsplit(vectors.astype(np.float32), DIMENSIONS // CODE_DIMENSIONS):
        clusters = KMeans(256, init="random", n_init=1, max_iter=30, random_state=0).fit(columns[sample])
        codes.append(clusters.predict(columns).astype(np.uint8))
        codebook.append(clusters.cluster_centers_)
    return np.column_stack(codes), np.array(codebook)
