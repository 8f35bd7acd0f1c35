//! Line icons on a grid of 24.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct Icon(pub &'static str);

pub const ALERT: Icon = Icon("M12 3.5 2.5 20h19zM12 10v4.5M12 17.3v.2");
pub const BOOK: Icon = Icon("M12 6.5C10 5 7 4.5 3 5v13c4-.5 7 0 9 1.5 2-1.5 5-2 9-1.5V5c-4-.5-7 0-9 1.5v13");
pub const CHECK: Icon = Icon("M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M8 12.5l3 3 5-6.5");
pub const CLOSE: Icon = Icon("M6 6l12 12M18 6 6 18");
pub const CODE: Icon = Icon("M8 7l-5 5 5 5M16 7l5 5-5 5");
pub const COPY: Icon = Icon("M9 9h11v11H9zM5 15H4V4h11v1");
pub const DOWNLOAD: Icon = Icon("M12 4v11M7.5 11l4.5 4.5 4.5-4.5M4 20h16");
pub const EDIT: Icon = Icon("M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5");
pub const FOLDER: Icon = Icon("M3 5h6l2 2.5h10V19H3z");
pub const HELP: Icon =
    Icon("M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.8 2.1c-.9.6-1.3 1-1.3 2M12 16.8v.2");
pub const LEFT: Icon = Icon("M15 5l-7 7 7 7");
pub const LINK: Icon = Icon(
    "M10 14a4 4 0 0 0 5.7 0l3.3-3.3A4 4 0 0 0 13.3 5L12 6.3M14 10a4 4 0 0 0-5.7 0L5 13.3a4 4 0 0 0 5.7 5.7l1.3-1.3",
);
pub const LOGO: Icon = Icon(
    "M6 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4M18 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4M12 11a2 2 0 1 0 0 4 2 2 0 0 0 0-4M7.3 6.7l3.4 4.6M16.7 6.7l-3.4 4.6M2 20q2.5-2.5 5 0t5 0 5 0 5 0",
);
pub const PIN: Icon =
    Icon("M12 21c4-4.5 6.5-8 6.5-11.5a6.5 6.5 0 0 0-13 0C5.5 13 8 16.5 12 21M12 7.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4");
pub const PLAY: Icon = Icon("M7 4.5v15l12-7.5z");
pub const PLUS: Icon = Icon("M12 5v14M5 12h14");
pub const PRESENT: Icon = Icon("M3 4h18v12H3zM12 16v4M8 20h8");
pub const RIGHT: Icon = Icon("M9 5l7 7-7 7");
pub const TARGET: Icon = Icon("M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14M12 2v6M12 16v6M2 12h6M16 12h6");
pub const THEME: Icon = Icon("M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5");
pub const TRASH: Icon = Icon("M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13");

impl Icon {
    pub fn html(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
