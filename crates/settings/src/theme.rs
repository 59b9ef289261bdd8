//! The colours, sizes and shapes. The dark ones are the card's.

use std::num::NonZero;

use codogotchi_overlay::theme as card;
use egui::{Color32, Context, CornerRadius, FontId, Margin, Stroke, Style, TextStyle, Theme, Ui, vec2};

pub const CARD_RADIUS: u8 = 12;
pub const CONTROL_RADIUS: u8 = 7;
pub const CONTROL_HEIGHT: f32 = 30.0;

pub struct Colours {
    pub page: Color32,
    pub sidebar: Color32,
    pub card: Color32,
    /// Behind a large pet, whose dark outline must show.
    pub behind_pet: Color32,
    pub rule: Color32,
    pub control: Color32,
    pub hovered: Color32,
    /// The edge of what can be typed in, and a switch that is off.
    pub outline: Color32,
    pub text: Color32,
    pub quiet_text: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    /// The accent, where it is a line or a text and must stand out from the page.
    pub ring: Color32,
    pub good: Color32,
    pub bad: Color32,
}

const fn solid([red, green, blue, _]: card::Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

const fn hex(colour: u32) -> Color32 {
    solid((colour << 8).to_be_bytes())
}

const DARK: Colours = Colours {
    page: hex(0x191A22),
    sidebar: hex(0x13141A),
    card: solid(card::BACKGROUND),
    behind_pet: solid(card::HIGHLIGHT),
    rule: hex(0x323544),
    control: solid(card::HIGHLIGHT),
    hovered: solid(card::TRACK),
    outline: solid(card::RIM),
    text: solid(card::TEXT),
    quiet_text: solid(card::QUIET_TEXT),
    accent: solid(card::AMBER),
    on_accent: solid(card::BACKGROUND),
    ring: solid(card::AMBER),
    good: solid(card::GREEN),
    bad: solid(card::RED),
};

const LIGHT: Colours = Colours {
    page: hex(0xF6F5F2),
    sidebar: hex(0xECEAE4),
    card: hex(0xFFFFFF),
    behind_pet: hex(0xF6F5F2),
    rule: hex(0xE2DFD8),
    control: hex(0xECEAE4),
    hovered: hex(0xDEDBD2),
    outline: hex(0xA9A7A2),
    text: solid(card::BACKGROUND),
    quiet_text: hex(0x5F6375),
    ring: hex(0x9A6400),
    good: hex(0x187A43),
    bad: hex(0xBE2F2B),
    ..DARK
};

impl Colours {
    pub fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }
}

pub fn install(context: &Context) {
    context.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    context.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
    context.options_mut(|options| {
        options.fallback_theme = Theme::Light;
        // A row learns its controls' width in one pass, and its words' height in the next.
        options.max_passes = NonZero::<usize>::MIN.saturating_add(3);
    });
}

fn apply(style: &mut Style, colours: &Colours) {
    use TextStyle::{Body, Button, Heading, Monospace, Small};
    for (kind, size) in [(Heading, 22.0), (Body, 13.5), (Button, 13.0), (Monospace, 12.0), (Small, 12.0)] {
        style.text_styles.insert(kind, FontId::proportional(size));
    }
    style.interaction.selectable_labels = false;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(12.0, 6.0);
    spacing.interact_size = vec2(CONTROL_HEIGHT, CONTROL_HEIGHT);
    spacing.extra_text_line_spacing = 1.5;
    spacing.slider_width = 180.0;
    spacing.slider_rail_height = 5.0;
    spacing.combo_height = 320.0;
    spacing.menu_margin = Margin::same(6);
    spacing.scroll.dormant_handle_opacity = 0.35;
    spacing.scroll.floating_width = 4.0;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill) = (colours.page, colours.card);
    visuals.window_stroke = Stroke::new(1.0, colours.rule);
    visuals.menu_corner_radius = CornerRadius::same(CONTROL_RADIUS + 3);
    visuals.text_edit_bg_color = Some(colours.page);
    visuals.weak_text_color = Some(colours.quiet_text);
    visuals.selection.bg_fill = colours.accent;
    visuals.selection.stroke = Stroke::new(1.0, colours.on_accent);
    visuals.text_cursor.stroke = Stroke::new(1.5, colours.text);
    // A blinking cursor would keep the window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, colours.card),
        (&mut widgets.inactive, colours.control),
        (&mut widgets.hovered, colours.hovered),
        (&mut widgets.active, colours.hovered),
        (&mut widgets.open, colours.hovered),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.5, colours.text));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(CONTROL_RADIUS), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colours.rule);
}
