#!/bin/sh
# Prints a line for each session that needs you: its host, its project and its activity, with tabs between. Needs jq.
codogotchi status --json | jq -r '.sessions[] | select(.needs_you) | [.host // "here", .project, .activity] | @tsv'
