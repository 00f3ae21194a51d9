"""The names of the workspaces, and of what the Learn workspace can show in its middle."""

BUILD, REASON, LEARN = WORKSPACES = ("Build", "Reason", "Learn")
TABLE_VIEW, GRAPH_VIEW, NETWORK_VIEW = VIEWS = ("Table", "Graph", "Network")
