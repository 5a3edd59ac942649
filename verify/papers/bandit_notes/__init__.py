"""Princeton COS 511, lecture 19: FKM, self-concordant barriers and SCRiBLe."""
