"""Run the real Weka (Debian's `weka` package, or the jar that WEKA_JAR names) on sparse matrices."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tonesift.kernels import Array

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
CLASSIFIERS = {
    "naive-bayes": "weka.classifiers.bayes.NaiveBayesMultinomial",
    "smo": "weka.classifiers.functions.SMO",
    "c45": "weka.classifiers.trees.J48",
}

# Weka's own command rounds to three decimals and starts Java once for each fit.
_DRIVER = """
import java.io.*;
import java.lang.management.ManagementFactory;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.core.Instances;

public class Driver {
    static Instances read(String path) throws IOException {
        try (Reader file = new BufferedReader(new FileReader(path))) {
            Instances rows = new Instances(file);
            rows.setClassIndex(rows.numAttributes() - 1);
            return rows;
        }
    }

    public static void main(String[] names) throws Exception {
        for (int job = 0; job < names.length; job++) {
            Instances train = read(job + "-train.arff"), test = read(job + "-test.arff");
            Classifier classifier = Classifier.forName(names[job], new String[0]);
            long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            classifier.buildClassifier(train);
            double[][] shares = new double[test.numInstances()][];
            for (int row = 0; row < shares.length; row++)
                shares[row] = classifier.distributionForInstance(test.instance(row));
            long spent = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
            try (PrintWriter out = new PrintWriter(job + ".txt")) {
                out.println(classifier instanceof J48 ? (int) ((J48) classifier).measureTreeSize() : 0);
                out.println(spent / 1e9);
                for (double[] row : shares)
                    for (double share : row) out.println(share);
            }
        }
    }
}
"""


class Job(NamedTuple):
    classifier: str  # a key of CLASSIFIERS
    train: sparse.csr_array
    targets: Array
    test: sparse.csr_array
    classes: int


class Outcome(NamedTuple):
    proba: Array  # (test rows, classes)
    tree_size: int  # 0 unless the classifier is c45
    cpu_seconds: float  # fitting and predicting, without starting Java or reading the files


def available() -> bool:
    return JAR.is_file() and shutil.which("java") is not None


def run(jobs: Sequence[Job]) -> list[Outcome]:
    """Fit and predict each job with Weka's defaults. Weka is given the training vocabulary only."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "Driver.java").write_text(_DRIVER, encoding="ascii")
        for number, job in enumerate(jobs):
            vocabulary = np.flatnonzero(job.train.sum(axis=0))
            write_arff(folder / f"{number}-train.arff", job.train[:, vocabulary], job.targets, job.classes)
            write_arff(folder / f"{number}-test.arff", job.test[:, vocabulary], None, job.classes)
        java = ["java", "-Xss64m", "-XX:+UseSerialGC", "-cp", str(JAR.resolve()), "Driver.java"]
        subprocess.run([*java, *(CLASSIFIERS[job.classifier] for job in jobs)], cwd=folder, check=True)
        return [_read_outcome(folder / f"{number}.txt", job.classes) for number, job in enumerate(jobs)]


def write_arff(path: Path, matrix: sparse.csr_array, targets: Array | None, classes: int) -> None:
    """Write sparse ARFF with the class last. Without `targets`, the class is missing."""
    rows, features = matrix.shape
    matrix = matrix.sorted_indices()
    with path.open("w", encoding="ascii") as file:
        file.write("@relation matrix\n")
        file.writelines(f"@attribute x{column} numeric\n" for column in range(features))
        file.write(f"@attribute class {{{','.join(map(str, range(classes)))}}}\n@data\n")
        for row in range(rows):
            span = slice(matrix.indptr[row], matrix.indptr[row + 1])
            cells = zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True)
            values = "".join(f"{column} {value!r}," for column, value in cells)
            file.write(f"{{{values}{features} {'?' if targets is None else targets[row]}}}\n")


def _read_outcome(path: Path, classes: int) -> Outcome:
    numbers = np.loadtxt(path)
    return Outcome(numbers[2:].reshape(-1, classes), int(numbers[0]), float(numbers[1]))
