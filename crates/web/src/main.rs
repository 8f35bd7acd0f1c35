//! The page. It draws traces and knows no compiler: all compiling happens in a worker.

mod app;
mod engine;
mod examples;
mod glossary;
mod glue;
mod icons;
mod recent;
mod splitter;
mod storage;
mod viewer;
mod widgets;

fn main() {
    std::panic::set_hook(Box::new(|panic| {
        glue::show_fatal(&format!("The page has failed. The address bar still holds your work: reload it. ({panic})"));
    }));
    let root = glue::document().create_element("div").expect("div is a valid name");
    glue::document().body().expect("the script is deferred").append_child(&root).expect("the body takes children");
    yew::Renderer::<app::App>::with_root(root).render();
}
