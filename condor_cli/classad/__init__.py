"""The ClassAd language: values, expressions, ads and their file formats."""
