//! Everything that the library crates exported in release 0.1.0, under the paths that it had then.
//!
//! Most of it is checked by compiling. If it stops compiling, add an alias to the crate's `deprecated.rs`, and leave
//! this file as it is. Two types are meant to grow: `Agent` with each agent, and `Config` with each setting.

#![allow(deprecated, unused_imports)]

use std::time::Duration;

use codogotchi_core::animator::Cue;
use codogotchi_core::clip::Clip;
use codogotchi_core::creature::{Body, Creature, Manners, Stance};
use codogotchi_core::extras::{Art, Reaction, Special};
use codogotchi_core::gate::SoaOrder;
use codogotchi_core::geometry::{Overhang, point2, rect, size2};
use codogotchi_core::placement::{Monitor, Monitors};
use codogotchi_core::rows::{Repertoire, Row, Tier};
use codogotchi_core::situation::IdleRules;

const IDLE: Row = Tier::Codex.row(0);

/// A pet from outside the workspace, which implements every method of both traits.
struct OneRow;

impl Repertoire for OneRow {
    fn has(&self, row: Row) -> bool {
        row == IDLE
    }

    fn soa_order(&self) -> SoaOrder {
        SoaOrder::Published
    }
}

impl Art for OneRow {
    fn clip(&self, _: Row) -> Option<&Clip> {
        None
    }

    fn looks(&self) -> Option<[usize; 16]> {
        None
    }

    fn special(&self, _: Special) -> Option<Row> {
        None
    }

    fn reactions(&self) -> Vec<Reaction> {
        Vec::new()
    }

    fn still(&self, _: Row) -> Option<usize> {
        Some(7)
    }

    fn has_live_eyes(&self, _: Row, _: usize) -> bool {
        false
    }
}

#[test]
fn a_creature_takes_manners_and_gives_a_stance() {
    let manners = Manners { idle: IdleRules::default(), reduced_motion: true, gaze: false, throws: false };
    let mut creature = Creature::new(Body::default(), 1);
    let Stance { look, is_visible, .. } = creature.advance(Duration::ZERO, &Cue::default(), &manners, &OneRow);
    assert!(is_visible);
    assert_eq!(look.map(|look| (look.row, look.sprite)), Some((IDLE, 7)));
}

#[test]
fn one_rectangle_stands_beside_the_pet() {
    let bounds = rect(0, 0, 1920, 1080);
    let monitor = Monitor { bounds, work_area: bounds, units_per_logical: 1.0, pixels_per_unit: 1.0 };
    let place = Monitors::new(vec![monitor]).unwrap().at(point2(800, 400), size2(192.0, 208.0));
    assert_eq!(place.beside(size2(100, 24)), rect(846, 373, 100, 24));
}

#[test]
fn an_outfit_draws_the_cell_that_its_atlas_holds() {
    use codogotchi_core::extras::Facing;
    use codogotchi_pets::{Atlas, Outfit, Pet, Role, Survey};

    let (outfit, warnings): (Outfit<Atlas>, _) = Pet::bundled().load_outfit().unwrap();
    assert_eq!((warnings, outfit.base().role), (Vec::new(), Role::Sheet));
    let look = outfit.frames(IDLE, Facing::Right).next().unwrap();
    let cell = outfit.base().cell_image(look.sprite);
    assert!(cell.pixels().any(|pixel| pixel[3] == 255));
    assert!(cell == outfit.picture(look, outfit.base().cell, Overhang::zero()));

    let survey: Survey = Pet::bundled().survey();
    assert!(survey.loads() && Repertoire::has(&survey, Tier::Soa.row(0)));
}

#[test]
fn a_click_on_a_mark_lands_on_a_target() {
    use codogotchi_overlay::{Mark, Marks, Panel, Target};

    let drawing = Panel::Marks(Marks::fitting(&[Mark::Waiting, Mark::Working], 2)).draw(&mut None, 1.0).unwrap();
    assert_eq!(drawing.target_at(point2(30.0, 12.0)), Some(Target::Session(1)));
}

/// An argument of any type, for calls that are compiled and never run.
fn any<T>() -> T {
    unreachable!()
}

/// Methods and constants. A generic method cannot be named without its arguments, so those are written as calls.
macro_rules! methods {
    ($type:ty: $($name:ident),+) => {
        $(let _ = <$type>::$name;)+
    };
}

/// Without `; ..` these are all the fields, so that a literal from outside still builds the struct.
macro_rules! fields {
    ($type:ty: $($name:ident),+; ..) => {
        let _ = |value: &$type| {
            $(let _ = &value.$name;)+
        };
    };
    ($type:ident: $($name:ident),+) => {
        let _ = || $type { $($name: any()),+ };
    };
}

/// Without `; ..` these are all the variants, so that a match from outside is still exhaustive.
macro_rules! variants {
    ($type:ident: $($name:ident),+; ..) => {
        {
            use $type::{$($name),+};
        }
    };
    ($type:ident: $($name:ident),+) => {
        variants!($type: $($name),+; ..);
        let _ = |value: &$type| match value {
            $($type::$name { .. } => ()),+
        };
    };
}

mod core_exports {
    use codogotchi_core::named_enum;

    use super::*;

    const _: fn() = || {
        use codogotchi_core::UnknownName;
        fields!(UnknownName: kind, given, known);
    };

    const _: fn() = || {
        use codogotchi_core::activity::Activity;
        variants!(Activity: Idle, Standby, Thinking, Reading, Cramming, Searching, WebSearch, Implementing, Editing,
            GitOps, Testing, Verifying, Errored, WaitingForInput);
        methods!(Activity: ALL, NAMES, name, is_busy);
    };

    const _: fn() = || {
        use codogotchi_core::agent::Agent;
        // Each new spec file adds a variant.
        use Agent::{Antigravity, ClaudeCode, Codex, Copilot, Cursor, Gemini, OpenCode, Pi, VsCode};
        methods!(Agent: ALL, NAMES, name, title);
    };

    const _: fn() = || {
        use codogotchi_core::animator::{Animator, Cue, Pose};
        methods!(Animator: calm);
        let _ = || Animator::advance(any(), any(), any(), any(), &OneRow);
        fields!(Cue: situation, hand, mood);
        fields!(Pose: choice, sprite, mood, next_change, next_row_change);
    };

    const _: fn() = || {
        use codogotchi_core::clip::{
            CODEX_FRAME_COUNTS, Clip, Frame, Playback, STRIP_FRAME_TIME, Shown, TIER_FRAME_TIME, codex_frame_times,
        };
        methods!(Clip: then, frames, loops, length, at);
        let _ = || Clip::new(std::iter::empty(), any());
        fields!(Frame: sprite, duration);
        variants!(Playback: Loop, Once, Reverse);
        methods!(Playback: ALL, NAMES, name);
        fields!(Shown: sprite, changes_in);
    };

    const _: fn() = || {
        use codogotchi_core::creature::{Body, Creature, Manners, Stance, earliest, next_glance};
        methods!(Body: new, place, hand, is_moving, take_unsaved, resize, set_monitors, go_home, let_go);
        fields!(Creature: body; ..);
        methods!(Creature: new, set_hidden, is_hidden, change_art, press, release, touch, see);
        let _ = || Creature::advance(any(), any(), any(), any(), &OneRow);
        fields!(Manners: idle, reduced_motion, gaze, throws);
        fields!(Stance: look, pale, grown, is_visible, mood, watches_pointer, next_change);
    };

    const _: fn() = || {
        use codogotchi_core::event::{Event, EventKind, Question, Tool};
        fields!(Event: agent, session, subagent, project_folder, kind);
        variants!(EventKind: Opened, Prompt, Working, ToolStarted, ToolEnded, ToolFailed, Asked, Answered,
            Interrupted, InterruptUnheard, TurnEnded, TurnFailed, Settled, SubagentStarted, SubagentStopped, Alive,
            Closed);
        variants!(Question: Approval, Answer);
        methods!(Question: ALL, NAMES, name);
        fields!(Tool: call_id, fingerprint, activity);
    };

    const _: fn() = || {
        use codogotchi_core::extras::{Art, Eyes, Facing, Look, Reaction, Special};
        fields!(Eyes: toward, closed);
        variants!(Facing: Left, Right);
        fields!(Look: row, sprite, facing, eyes);
        fields!(Reaction: row, is_rare);
        variants!(Special: Sleep, Wake, Dizzy, Petted, Airborne, Landing, Appear);
        methods!(Special: ALL, NAMES, name);
    };

    const _: fn() = || {
        use codogotchi_core::gate::{Gate, SoaOrder};
        variants!(Gate: TicketStarted, GreenTdd, RedTdd, OpenPr, AdversarialReview, PollReview, RecordReview, Advance,
            TicketCompleted, ReviewClean);
        methods!(Gate: ALL, NAMES, name);
        variants!(SoaOrder: Published, App);
        methods!(SoaOrder: ALL, NAMES, name, row);
    };

    const _: () = {
        use codogotchi_core::geometry::{
            Cells, Desktop, Logical, Overhang, Physical, Point, Rect, STANDARD_CELL, Sheet, Size, Vector, natural_size,
            point2, rect, size2, vec2,
        };
    };

    const _: fn() = || {
        use codogotchi_core::gesture::{Grip, Swings, Trail};
        methods!(Grip: new, move_to, hand, pointer, is_drag, cell);
        methods!(Swings: of_a_shake, of_a_stroke, add);
        methods!(Trail: add, velocity);
    };

    const _: fn() = || {
        use codogotchi_core::health::{FULL_HALF_HEARTS, Health, HealthRules, LocalZone, Vitals, later};
        fields!(Health: half_hearts, active_minutes, last_activity_at, revive_until, paused_until);
        methods!(Health: vitals, has_counted, count_activity, pause, resume, forgive);
        fields!(HealthRules: enabled, decay_after, loss, heal_minutes, gain, revive_minutes, skip_weekends);
        fields!(Vitals: enabled, half_hearts, active_minutes, minutes_needed, reviving, paused_until, next_change);
        methods!(Vitals: is_ghost);
    };

    const _: fn() = || {
        use codogotchi_core::mask::Mask;
        methods!(Mask: FAINT, size, get, is_empty);
        let _ = || Mask::from_fn(any(), |_, _| true);
        let _ = || Mask::of_lines(any(), std::iter::empty(), any());
    };

    const _: fn() = || {
        use codogotchi_core::motion::Motion;
        variants!(Motion: System, Full, Reduced);
        methods!(Motion: ALL, NAMES, name, is_reduced);
    };

    const _: fn() = || {
        use codogotchi_core::placement::{Monitor, Monitors, Place, Places};
        fields!(Monitor: bounds, work_area, units_per_logical, pixels_per_unit);
        methods!(Monitor: units, pixels, pixels_per_logical, confine);
        methods!(Monitors: new, all, nearest, is_arranged_like, home, at, settle);
        fields!(Place: cell, monitor);
        methods!(Place: resized, with_overhang, stacks_upwards, headroom, middle_within, stack, beside);
        methods!(Places: remember, recall);
    };

    const _: fn() = || {
        use codogotchi_core::region::{Cutout, Region, TIE_BREAK};
        fields!(Cutout: mask, target, mirrored);
        methods!(Region: covering, rectangles, contains);
    };

    const _: fn() = || {
        use codogotchi_core::remote::{RemoteGate, RemoteSession, lost_view};
        fields!(RemoteGate: gate, since, expires_at, ticket);
        fields!(RemoteSession: agent, id, project_folder, activity, urgency, needs_you, quiet, alert, question,
            turn_started_at, updated_at, subagents);
        methods!(RemoteSession: new, view);
    };

    const _: fn() = || {
        use codogotchi_core::rows::{Choice, Hand, Repertoire, Row, Rule, Tier, choose};
        fields!(Choice: rule, row, pale);
        variants!(Hand: Holding, DraggingLeft, DraggingRight);
        fields!(Row: tier, index);
        variants!(Rule: Hand, Gate, Revive, Ghost, Enhanced, Basic, Codex);
        methods!(Rule: ALL, NAMES, name);
        variants!(Tier: Codex, Basic, Enhanced, Soa, PiSprite, Extra);
        methods!(Tier: ALL, NAMES, name, row_names, row);
    };

    const _: fn() = || {
        use codogotchi_core::scene::{Filter, ImageId, Quad, Scene};
        variants!(Filter: Nearest, Smooth);
        methods!(Filter: ALL, NAMES, name);
        let _ = ImageId;
        fields!(Quad: image, source, target, mirrored, pale, opacity);
        methods!(Quad: new);
        fields!(Scene: size, quads, filter, hard_edges);
    };

    const _: fn() = || {
        use codogotchi_core::session::{Evidence, Liveness, Session, Source, Terminal, Urgency, View};
        fields!(Evidence: liveness, approved, acknowledged);
        variants!(Liveness: Alive, Gone, Unknown);
        methods!(Session: new, stated, state, begins_with, updated_at, is_closed, has_subagent, move_to, apply, view,
            last_activity, sole_approval);
        variants!(Source: Agent, Command, Script);
        fields!(Terminal: program, tmux_socket, tmux_pane, x11_window, wezterm_socket, wezterm_pane, kitty_socket,
            kitty_window, macos_app, macos_session, windows_terminal_session);
        let _ = || Terminal::from_environment(|_| None);
        variants!(Urgency: None, Standby, Busy, JustFinished, Errored, Waiting);
        fields!(View: activity, urgency, needs_you, quiet, alert, question, turn_started_at, updated_at, subagents,
            next_change);
    };

    const _: fn() = || {
        use codogotchi_core::showcase::{State, Tour, TourStop};
        fields!(State: name, cue);
        methods!(State: all);
        methods!(Tour: USUAL_STEP, new, at);
        fields!(TourStop: number, state, ends);
    };

    const _: fn() = || {
        use codogotchi_core::situation::{IdleRules, Mood, Situation};
        fields!(IdleRules: slow_after, slowdown, impatient_after, frustrated_after, asleep_after);
        methods!(IdleRules: mood, next_mood_at);
        variants!(Mood: Calm, Impatient, Frustrated, Asleep);
        methods!(Mood: ALL, NAMES, name);
        fields!(Situation: activity, gate, reviving, ghost);
    };
}

mod files_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_files::{
            Cause, Durability, FileError, create_private_folder, decode_text, is_temporary, plain_text, read_bounded,
            write_atomic,
        };
        variants!(Cause: Io, NotAFile, TooLarge, Json);
        variants!(Durability: Fleeting, Fast, Synced);
        fields!(FileError: path, cause);
        methods!(FileError: is_not_found);
        let _ = || FileError::new(any(), Cause::NotAFile);
    };

    const _: fn() = || {
        use codogotchi_files::json::{JsonError, MAX_DEPTH, Object, check_depth, parse_object, read_object};
        variants!(JsonError: Encoding, Empty, Syntax, TooDeep, NotAnObject);
    };
}

mod process_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_process::{
            Ending, Helper, Monitor, Notice, ProcessId, children, detach, environment, exit_with_reader, find_agent,
            lineage, run_in_foreground, runs_command_begun_within,
        };
        methods!(Ending: succeeded, was_interrupted, repeat);
        methods!(Helper: start, child, wait_until);
        methods!(Monitor: follow, forget);
        let _ = || Monitor::start(|_| ());
        variants!(Notice: Ended, ClockJumped);
        methods!(ProcessId: current, of, pid, liveness);
    };
}

mod store_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_store::{
            Config, Home, Instance, Logger, NoHome, Request, Stopped, StoreError, Window, WindowReport, record, send,
            stop,
        };
        fields!(Config: pet, scale, filter, palette, accessory, motion, gaze, throws, hide_over_full_screen,
            presenting, notify_after, idle, soa_order, health, shell_rules; ..);
        methods!(Config: SCALES, load, read, get, entries);
        methods!(Home: locate, path, pets, hook_binary, config_file, log_file);
        let _ = || Home::load::<u8>(any(), any());
        let _ = || Home::save(any(), any(), &0);
        let _ = || Home::at("");
        methods!(Instance: acquire, is_running, report, take_requests, renew);
        methods!(Logger: install);
        variants!(Request: Show, Hide, Stop, Demo, ResetPosition, LoseDevice);
        methods!(Request: ALL, NAMES, name);
        variants!(Stopped: NoneRan, Gone, StillRuns);
        variants!(StoreError: Unreadable, Invalid, Unwritable);
        fields!(Window: process, report; ..);
        methods!(Window: find);
        fields!(WindowReport: pet, mood);
    };

    const _: () = {
        use codogotchi_store::acknowledgements::{Acknowledgements, add, add_dismissals, read, read_dismissals};
    };

    const _: fn() = || {
        use codogotchi_store::config::{BadValue, Config, ConfigError, parse_value, set, unset};
        fields!(Config: pet, scale, filter, palette, accessory, motion, gaze, throws, hide_over_full_screen,
            presenting, notify_after, idle, soa_order, health, shell_rules; ..);
        methods!(Config: SCALES, load, read, get, entries);
        variants!(ConfigError: Unreadable, Unwritable, Ignored, BadValue, UnknownKey);
    };

    const _: fn() = || {
        use codogotchi_store::gates::{GateNotice, USUAL_LENGTH, announce, clear, files, read};
        fields!(GateNotice: gate, since, expires_at, ticket);
    };

    const _: () = {
        use codogotchi_store::health::{pause, read, resume};
    };

    const _: fn() = || {
        use codogotchi_store::links::{
            Connection, Mirror, Mirrored, NAME_RULE, Saved, is_name, is_running, mirror, remove_mirror, saved, set,
            wait_for_turn, write_mirror,
        };
        variants!(Connection: Connecting, Up, Lost);
        fields!(Mirror: connection, sessions, gate);
        fields!(Mirrored: session, far_alert, far_updated_at);
    };

    const _: fn() = || {
        use codogotchi_store::sessions::{
            CommandSession, SessionFile, SessionKey, close, emit, files, last_events, prune_file, record,
        };
        methods!(CommandSession: begin, end);
        fields!(SessionFile: key, session, project_folder, process, terminal, is_ours);
        methods!(SessionFile: read);
        methods!(SessionKey: new, on, host, origin, id, source);
    };

    const _: fn() = || {
        use codogotchi_store::watcher::{Change, Watcher};
        variants!(Change: Everything, Config, Health, Acknowledgements, Dismissals, Links, Gate, Session, Window,
            Requests, Pet);
        methods!(Watcher: start, watch_pet, take);
    };
}

mod agents_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_agents::{
            Call, Change, Connection, Setup, SetupError, ShellRule, classify_command, classify_words, find_program,
            read_payload, reply,
        };
        methods!(Call: new, reply);
        let _ = || Call::events(any(), |_| true);
        methods!(Change: file, is_empty, notes, diff);
        variants!(Connection: Connected, Outdated, Disconnected);
        methods!(Connection: ALL, NAMES, name);
        methods!(Setup: new, is_present, file, connection, lacks_interrupt_hook, plan_install, plan_uninstall, apply,
            refresh_hook);
        variants!(SetupError: NoHome, NotUnicode, Unreadable, Unwritable, NotOurs, ChangedMeanwhile, Hook; ..);
    };

    const _: () = {
        use codogotchi_agents::quote::{posix, powershell, powershell_program};
    };
}

mod engine_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_engine::{Changes, Engine, LinkState, LinkStatus, SessionStatus, Sessions, Snapshot};
        fields!(Changes: config, pet_files, requests);
        methods!(Engine: open, serve, report, watch_pet, home, config, ignore_links, saved_links, window, update,
            snapshot);
        let _ = || Engine::watch(any(), || ());
        let _ = || Engine::acknowledge(any(), std::iter::empty());
        let _ = || Engine::dismiss(any(), std::iter::empty());
        variants!(LinkState: Off, Connecting, Up, Lost);
        fields!(LinkStatus: name, state);
        fields!(SessionStatus: key, project_folder, process, terminal, view, link_lost);
        methods!(SessionStatus: project, host);
        methods!(Sessions: iter, first, len, is_empty, calling, activity);
        fields!(Snapshot: situation, gate, health, sessions, links, next_change);
        methods!(Snapshot: lost_links);
    };
}

mod jump_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_jump::{FocusWatch, Outcome, Whereabouts, jump, jump_to_first};
        let _ = || FocusWatch::new(|_| ());
        let _ = || FocusWatch::follow(any(), std::iter::empty());
        variants!(Outcome: Raised, Elsewhere);
        methods!(Whereabouts: sentence);
    };
}

mod link_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_link::{LinkError, Runner, serve, try_once};
        variants!(LinkError: Start, NotInstalled, Ended, Silent, Stream, Stopped);
        methods!(Runner: follow);
    };

    const _: fn() = || {
        use codogotchi_link::stream::{
            Decoder, LONGEST_LINE, MOST_SESSIONS, Message, State, StreamError, VERSION, greeting,
        };
        methods!(Decoder: heartbeat, feed);
        variants!(Message: State, Beat);
        methods!(Message: line);
        fields!(State: now, sessions, gate);
        methods!(State: bounded);
        variants!(StreamError: NoGreeting, Version, LongLine, ManySessions, Malformed);
    };
}

mod pets_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_pets::{
            Alpha, Anchor, Atlas, Fault, Fittings, Installed, Layer, Library, Listed, Location, OptionalSheet, Origin,
            Outfit, Page, Pet, PetError, Progress, Removed, Role, SheetKind, Sprite, Survey,
        };
        variants!(Alpha: Premultiplied, Straight);
        fields!(Anchor: at, pose);
        fields!(Atlas: role, cell, pages, sprites, clips, stills, pieces, looks, neutral, warnings);
        methods!(Atlas: cell_image);
        variants!(Fault: Missing, Unreadable, Json, Value, UnsafePath, Symlink, Duplicate, Limit, FileType, CutOff,
            Damaged, Grid, Blank, StalePath, Orphan, Deprecated, Download, Unwritable, Protected, Frame);
        methods!(Fault: ALL, NAMES, name);
        fields!(Fittings: head, eyes, has_live_eyes, faces_left, decorations);
        fields!(Installed: pet, backup, warnings; ..);
        fields!(Layer<Atlas>: atlas, sprite, mirrored; ..);
        methods!(Layer<Atlas>: sprite);
        let _ = || Layer::<Atlas>::target(any(), any::<codogotchi_core::geometry::Rect<f32, ()>>());
        methods!(Library: add, remove, new, folders, knows, open, list);
        let _ = || Library::add_url(any(), any(), |_| ());
        fields!(Listed: id, pet, locations, tiers, problem, warnings; ..);
        methods!(Listed: apart);
        fields!(Location: origin, folder);
        methods!(OptionalSheet: tiers);
        variants!(Origin: Ours, Codex, Petdex, PiSprite, Bundled);
        methods!(Origin: ALL, NAMES, name);
        methods!(Outfit<Atlas>: new, add, take_accessory, base, rows, clip, cell_of, special, reactions, still,
            mirrors, sprite, has_live_eyes, frames, overhang, layers, picture);
        fields!(Page: size, rgba);
        methods!(Page: mask, shrink);
        methods!(Pet: palettes, accessories, has_palette, in_palette, load_accessory, bundled, open, id, name,
            description, personality, folder, soa_order, load_base, optional_sheets, load_optional, load_rest,
            load_outfit, warnings, survey);
        fields!(PetError: fault, file, cause, remedy; ..);
        fields!(Progress: received, total);
        fields!(Removed: id, backup; ..);
        variants!(Role: Sheet, Animations, Eyes, Accessory);
        variants!(SheetKind: Codex, Basic, Enhanced, Soa, OldLite);
        methods!(SheetKind: ALL, NAMES, name, file_name, tiers);
        fields!(Sprite: page, source, offset, mask, fittings);
        methods!(Survey: loads);
    };

    const _: fn() = || {
        use codogotchi_pets::author::{
            BuildOptions, Built, Extra, Packed, Previewed, build, compose, encode_webp, pack, preview, start,
        };
        fields!(BuildOptions: mirror, any_count; ..);
        fields!(Built: files, warnings; ..);
        variants!(Extra: Looks, Basic, Enhanced, Soa);
        methods!(Extra: ALL, NAMES, name);
        fields!(Packed: sha256, checksum_file; ..);
        fields!(Previewed: files, warnings; ..);
    };

    const _: () = {
        use codogotchi_pets::limits::{
            ENTRIES, EXTRAS, FILE_BYTES, FRAMES, MANIFEST_BYTES, NAME, PIXELS, SIDE, TEXT, TOTAL_BYTES,
        };
    };

    const _: fn() = || {
        use codogotchi_pets::validate::{Finding, Layer, Profile, Report, Severity, Source, validate};
        fields!(Finding: severity, rule, layer, source, file, row, column, message, remedy; ..);
        variants!(Layer: Syntax, Bytes, Conformance, Craft);
        methods!(Layer: ALL, NAMES, name);
        variants!(Profile: Default, Codogotchi, Codex, CodexV2, WebUpload, PiSprite, Studio);
        methods!(Profile: ALL, NAMES, name);
        fields!(Report: profile, ok, findings; ..);
        variants!(Severity: Error, Warning, Unknown);
        methods!(Severity: ALL, NAMES, name);
        variants!(Source: Official, Community, Ours);
        methods!(Source: ALL, NAMES, name);
    };
}

mod render_exports {
    use codogotchi_render::handles::{HasDisplayHandle, HasWindowHandle};

    use super::*;

    trait AnyWindow: HasDisplayHandle + HasWindowHandle + Send + Sync {}

    const _: fn() = || {
        use codogotchi_render::{Api, Display, Image, Presented, RenderError, Renderer, Target, WindowSystem, handles};
        fields!(Display: system, handle);
        methods!(Image: id);
        variants!(Presented: Shown, Skipped);
        variants!(RenderError: NoAdapter, NoSurface, TooLarge, WrongLength, Lost);
        methods!(Renderer: draw_image, open, api, describe, upload, upload_enlarged, destroy_device, present);
        let _ = || Renderer::attach(any(), any::<std::sync::Arc<dyn AnyWindow>>());
        methods!(Target: alpha_mode, can_blend);
        variants!(WindowSystem: X11, Wayland, MacOs, Windows);
    };
}

mod overlay_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_overlay::{
            Block, Card, Drawing, Entry, Hearts, Label, Mark, Marks, MenuPage, MenuRow, Panel, Picture, Tail, Target,
            Tick, Typesetter,
        };
        variants!(Block: Hearts, Entry, Heading, Text, Command, Rule);
        fields!(Card: width, blocks, tail, accent, pointed);
        methods!(Card: ENTRY_HEIGHT);
        fields!(Drawing: picture, targets);
        methods!(Drawing: target_at);
        fields!(Entry: mark, title, host, detail, time);
        fields!(Hearts: halves, progress);
        fields!(Label: title, detail);
        methods!(Label: draw);
        variants!(Mark: Waiting, Failed, Done, LinkLost, Working, Quiet, Resting);
        methods!(Mark: needs_you);
        fields!(Marks: shown, more, pointed);
        methods!(Marks: MOST, fitting);
        fields!(MenuPage: rows, hovered);
        methods!(MenuPage: size, row_at, draw);
        variants!(MenuRow: Separator, Back, More, Entry, Submenu);
        methods!(MenuRow: HEIGHT);
        variants!(Panel: Marks, Hearts, Label, Card, Menu);
        methods!(Panel: draw);
        fields!(Picture: size, rgba);
        fields!(Tail: x, points_up);
        variants!(Target: Session, Dismiss);
        variants!(Tick: None, Switch, Choice);
    };
}

mod desktop_exports {
    use super::*;

    const _: fn() = || {
        use codogotchi_desktop::{
            AtLogin, Autostart, AutostartError, DesktopError, Diagnosis, Limit, NotifyError, Options, diagnose, notify,
            open_folder, portrait, run, service_limits,
        };
        variants!(AtLogin: Off, On, AnotherCopy);
        methods!(Autostart: locate, place, state, set);
        variants!(AutostartError: NoHome, NoProgram, OddPath, Entry);
        variants!(DesktopError: NoDisplay, UnknownBackend, Window, Render, Pet);
        fields!(Diagnosis: backend, reason, adapter, alpha_mode, failure, limits);
        fields!(Limit: what, remedy);
        fields!(Options: pet, scale, position, tour_step, welcome);
    };
}

mod codogotchi_exports {
    const _: () = {
        use codogotchi::advice::command;
    };

    const _: () = {
        use codogotchi::hook::{main, requested};
    };
}
