"""The hot modules again, which the build compiles for x86-64-v3 (AVX2, BMI2)."""
