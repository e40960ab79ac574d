# For a server that has no preset of its own. It lists no tool, so all are blocked.
advice: >-
  Every tool of this server is blocked. Trade with attest's own paper_order, read with its get_quote and
  get_portfolio, and do not try another route.
