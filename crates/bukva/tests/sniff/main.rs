//! Choosing an encoding, through the public interface.

mod binary;
mod browser;
mod conformance;
mod declarations;
mod mixed;
mod plain_text;
mod prohibited;
mod properties;
mod recover;

use bukva::{Encoding, Policy, Sniffer};

const RUSSIAN: &str = "Вчера вечером мы долго гуляли по набережной и говорили о старых друзьях.";
const CHINESE: &str = "我们今天下午在图书馆讨论了这个问题，大家都认为应该重新安排时间。";
const JAPANESE: &str = "駅前の小さな本屋は、今月の終わりで閉店することになりました。";
const FRENCH: &str = "Le café près de la gare reste fermé pendant l’été, même le dimanche.";

fn encode(text: &str, encoding: Encoding) -> Vec<u8> {
    encoding.encode(text).unwrap().into_owned()
}

fn served_as(label: &str) -> Sniffer {
    Sniffer::new().content_type(format!("text/html; charset={label}"))
}

fn browser() -> Sniffer {
    Sniffer::new().policy(Policy::Browser)
}
