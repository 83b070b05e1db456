-- | Dates, holidays and check digits, all by div and mod.
module Calendar (run) where

import Random

data Date = Date { year :: Int, month :: Int, day :: Int } deriving (Eq, Ord)

data Weekday = Monday | Tuesday | Wednesday | Thursday | Friday | Saturday | Sunday deriving (Eq, Enum)

isLeapYear :: Int -> Bool
isLeapYear y = y `mod` 4 == 0 && (y `mod` 100 /= 0 || y `mod` 400 == 0)

listMonthLengths :: Int -> [Int]
listMonthLengths y = [31, if isLeapYear y then 29 else 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]

-- | Day 1 is the first of January of year 1.
toDayNumber :: Date -> Int
toDayNumber (Date y m d) =
  365 * past + past `div` 4 - past `div` 100 + past `div` 400 + sum (take (m - 1) (listMonthLengths y)) + d
  where past = y - 1

fromDayNumber :: Int -> Date
fromDayNumber number = locate 1 (number - toDayNumber (Date y 1 0)) (listMonthLengths y)
  where
    y = until (\guess -> toDayNumber (Date (guess + 1) 1 1) > number) (+ 1) (number * 400 `div` 146097)
    locate m d (days : rest) | d > days = locate (m + 1) (d - days) rest
    locate m d _ = Date y m d

getWeekday :: Date -> Weekday
getWeekday date = toEnum ((toDayNumber date - 1) `mod` 7)

findEaster :: Int -> Date
findEaster y = head [date | date <- map fromDayNumber [fullMoon + 1 ..], getWeekday date == Sunday]
  where
    century = y `div` 100 + 1
    epact = (14 + 11 * (y `mod` 19) - 3 * century `div` 4 + (5 + 8 * century) `div` 25) `mod` 30
    adjusted = if epact == 0 || (epact == 1 && y `mod` 19 > 10) then epact + 1 else epact
    fullMoon = toDayNumber (Date y 4 19) - adjusted

listDigits :: Integral a => a -> a -> [a]
listDigits _ 0 = []
listDigits base x = x `mod` base : listDigits base (x `div` base)

computeCheckDigit :: Date -> Int
computeCheckDigit date = negate (sum (concatMap (listDigits 10) weighted)) `mod` 10
  where weighted = zipWith (*) (cycle [2, 1]) (listDigits 10 (year date * 10000 + month date * 100 + day date))

listWorkingDays :: Int -> [Date]
listWorkingDays y = [date | date <- dates, getWeekday date `notElem` [Saturday, Sunday], date `notElem` holidays]
  where
    dates = map fromDayNumber [toDayNumber (Date y 1 1) .. toDayNumber (Date y 12 31)]
    easter = toDayNumber (findEaster y)
    holidays = [Date y 1 1, fromDayNumber (easter - 2), fromDayNumber (easter + 1), Date y 12 25]

run :: Int -> Integer
run n = checksum (map computeCheckDigit (concatMap listWorkingDays [1600 .. 1599 + n]))
