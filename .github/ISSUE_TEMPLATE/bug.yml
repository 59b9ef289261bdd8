name: Bug report
description: The pet looks wrong, shows the wrong thing, or does not start
labels: [bug]
body:
  - type: textarea
    id: what
    attributes:
      label: What happened, and what did you expect?
      description: Include the steps that bring it about.
    validations:
      required: true
  - type: input
    id: system
    attributes:
      label: System, terminal and agent
      placeholder: Windows 11, Windows Terminal, Claude Code 2.1
    validations:
      required: true
  - type: textarea
    id: doctor
    attributes:
      label: What `codogotchi doctor` prints
      description: It names your home folder and your pets. Remove whatever you would rather not publish.
      render: text
    validations:
      required: true
  - type: textarea
    id: self-test
    attributes:
      label: The report of `codogotchi self-test`
      description: >-
        For anything about the window, the pointer, the menu or the tray. Run `codogotchi self-test -o report` and leave
        the mouse alone for half a minute. Then drop the files from the folder `report` here. The picture shows only the
        test's own windows.
  - type: textarea
    id: logs
    attributes:
      label: Logs
      description: >-
        The end of the window's log, if `doctor` names one. If the pet does not react to an agent, start that agent with
        `CODOGOTCHI_LOG=debug` and add `~/.codogotchi/hook.log`, which holds no prompt, command or path.
      render: text
