{{ unexcused_acts('others_killed') }}
