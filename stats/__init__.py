"""Tests of difference and of agreement."""
