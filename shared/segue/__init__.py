"""Segue learns how tastes move. Other services start from `segue.client`."""
