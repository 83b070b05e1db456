{-# OPTIONS_GHC -with-rtsopts=-K1m #-}
-- Each mode is one case of ../os.t.
import Control.Concurrent
import Control.Exception
import Control.Monad
import Foreign hiding (void)
import Foreign.C
import GHC.Conc (PrimMVar, newStablePtrPrimMVar)
import GHC.IO.Handle.FD (fdToHandle)
import GHC.Stats
import System.Environment
import System.IO
import System.Mem
import System.Timeout

foreign import ccall pipe :: Ptr CInt -> IO CInt
foreign import ccall dup :: CInt -> IO CInt
foreign import ccall close :: CInt -> IO CInt
foreign import ccall write :: CInt -> CString -> CSize -> IO CLong
foreign import ccall raise :: CInt -> IO CInt
foreign import ccall on_exit :: FunPtr a -> Ptr () -> IO CInt
foreign import ccall hs_try_putmvar :: CInt -> StablePtr PrimMVar -> IO ()
foreign import ccall "&puts" puts :: FunPtr (CString -> IO ())
foreign import ccall "&freeHaskellFunctionPtr" freeFunction :: FunPtr (Ptr () -> IO ())
foreign import ccall "&hs_free_stable_ptr" freeStable :: FunPtr (Ptr () -> IO ())
foreign import ccall "&performMajorGC" collectAddress :: FunPtr (IO ())
foreign import ccall "wrapper" wrap :: IO () -> IO (FunPtr (IO ()))
foreign import ccall "dynamic" call :: FunPtr (IO ()) -> IO ()

openPipe :: IO (CInt, CInt)
openPipe = allocaArray 2 $ \ends -> pipe ends >> (,) <$> peek ends <*> peekElemOff ends 1

withFinalisers :: [String] -> IO () -> IO ()
withFinalisers texts action = do
  pointers <- mapM (newCString >=> newForeignPtr puts) texts
  action
  mapM_ touchForeignPtr pointers

runMode :: String -> IO ()
runMode "reuse" = do
  (oldReader, oldWriter) <- openPipe
  _ <- dup oldReader
  old <- fdToHandle oldReader
  first <- timeout 1000 (hGetLine old)
  hClose old
  new <- openPipe >>= fdToHandle . fst
  _ <- forkIO (void (withCString "x" (\text -> write oldWriter text 1)))
  second <- timeout 20000 (hGetLine new)
  print (first, second)
runMode "exhausted" = do
  let openAll = try (openFile "/dev/null" ReadMode) >>= either stop (\file -> (file :) <$> openAll)
      stop problem = pure (const [] (problem :: IOException))
  files <- openAll
  threadDelay 1000
  mapM_ hClose files >> putStrLn "ok"
runMode "close-all" = threadDelay 1000 >> mapM_ close (0 : [3 .. 63]) >> threadDelay 1000 >> putStrLn "ok"
runMode "order" = withFinalisers ["first", "second", "third"] (pure ())
runMode "interrupt" = withFinalisers ["finalised"] (raise 2 >> threadDelay 60000000)
runMode "late-callback" = wrap (pure ()) >>= void . (`on_exit` nullPtr)
runMode "late-free" = void (on_exit freeStable nullPtr)
runMode "null" = freeStablePtr (castPtrToStablePtr nullPtr) >> putStrLn "ok"
runMode "symbols" = do
  wrap (pure ()) >>= newForeignPtr freeFunction . castFunPtrToPtr >>= finalizeForeignPtr
  done <- newEmptyMVar
  newStablePtrPrimMVar done >>= hs_try_putmvar 0
  takeMVar done >>= \() -> putStrLn "ok"
runMode "pinned" = do
  buffers <- foldM (\others _ -> (: others) <$> mallocForeignPtrBytes 16 <* performMinorGC) [] [1 .. 2000 :: Int]
  call collectAddress
  statistics <- getRTSStats
  mapM_ touchForeignPtr (buffers :: [ForeignPtr ()])
  let details = gc statistics
  print (gcs statistics > 2000, gcdetails_gen details, gcdetails_live_bytes details `div` 1000000)
runMode _ = print (foldr (+) 0 (reverse [1 .. 1000000 :: Integer]))

main :: IO ()
main = getArgs >>= runMode . head
