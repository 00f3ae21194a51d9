"""The names of the workspaces, of the views in the middle of Learn, and of the pages below in Sample."""

BUILD, REASON, LEARN, SAMPLE = WORKSPACES = ("Build", "Reason", "Learn", "Sample")
TABLE_VIEW, GRAPH_VIEW, NETWORK_VIEW = VIEWS = ("Table", "Graph", "Network")
PLOTS_PAGE, RACE_PAGE, SCORE_PAGE, STEPS_PAGE = SAMPLE_PAGES = ("Plots", "Race", "Score", "Steps")
