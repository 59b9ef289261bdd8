# Checks an unpacked Windows zip in a throw-away home: the launcher's resources, and that its login entry starts the pet.
# It writes the user's Run key, so it is only for a machine that is thrown away.
param([Parameter(Mandatory)] [string] $Folder)
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
if (-not $env:GITHUB_ACTIONS) { throw 'this replaces your login entry, so it runs only in the workflow' }

[string] $program = Join-Path $Folder 'codogotchi.exe'
[string] $launcher = Join-Path $Folder 'codogotchi-launcher.exe'
$env:USERPROFILE = (New-Item -ItemType Directory (Join-Path $env:RUNNER_TEMP 'login home')).FullName

[string] $version = (Get-Item $launcher).VersionInfo.ProductVersion
if ((& $program --version) -ne "codogotchi $version") { throw "the launcher's version is '$version'" }

& $program autostart on
[string] $entry = Get-ItemPropertyValue 'HKCU:\Software\Microsoft\Windows\CurrentVersion\Run' codogotchi
& $program autostart off
if ($entry -notmatch '^"(.*\\codogotchi-launcher\.exe)"$') { throw "the login entry is $entry" }

# A launcher that fails waits on its message box.
[System.Diagnostics.Process] $started = [System.Diagnostics.Process]::Start($Matches[1])
if (-not $started.WaitForExit(90000)) { $started.Kill(); throw 'the launcher did not end' }
[bool] $isRunning = (& $program status --json | ConvertFrom-Json).running
& $program stop
if (-not $isRunning) { throw 'the launcher left no pet running' }
