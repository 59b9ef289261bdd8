#!/bin/sh
# Prints a line for each session that is blocked or needs you: its host, its project and its activity, with tabs
# between. Needs jq.
codogotchi status --json | jq -r '.sessions[] | select(.blocked or .needs_you) | [.host // "here", .project, .activity] | @tsv'
