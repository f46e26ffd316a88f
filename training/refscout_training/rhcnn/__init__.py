"""RHCNN, from "Multi-task recommendation system for scientific papers with high-way networks"."""
