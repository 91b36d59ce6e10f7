"""What texts and sites mean: their vectors, and the topics that follow from them. This file imports nothing."""
