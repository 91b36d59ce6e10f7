"""The paper's decision tree beside an SVM, cross-validated by site."""

from pathlib import Path

from benchmarks.reproduce.tables import print_table


def report(data: Path) -> None:
    from benchmarks.paragraphs import compare_paper_classifiers
    from training.paragraphs.corpus import read_documents

    errors = compare_paper_classifiers(read_documents(data))
    print_table("Narrative or not", ["classifier", "error"], [(name, f"{error:.1%}") for name, error in errors.items()])
